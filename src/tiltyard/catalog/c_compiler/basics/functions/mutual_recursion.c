/* Two functions call each other through a forward declaration. */
int printf(const char *, ...);

int second_player(int stones, int score);

int first_player(int stones, int score)
{
    if (stones < 3)
        return score + stones;
    return second_player(stones - stones / 3, score + stones / 3);
}

int second_player(int stones, int score)
{
    if (stones < 2)
        return score - stones;
    return first_player(stones - 2, score - 2);
}

int main(void)
{
    printf("%d\n", first_player(10, 0));
    printf("%d\n", first_player(777, 0));
    printf("%d\n", second_player(777, 0));
    printf("%d\n", second_player(1, -8));
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
