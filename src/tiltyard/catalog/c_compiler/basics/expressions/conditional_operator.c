/* The conditional operator groups to the right and evaluates one arm. */
int printf(const char *, ...);

int main(void)
{
    int score = 73;
    int left = 10;
    int right = 20;
    int picked;

    printf("%d\n", score > 50 ? score - 50 : score + 50);
    printf("%d\n", score > 90 ? 4 : score > 80 ? 3 : score > 70 ? 2 : 1);
    printf("%d\n", score ? left > right ? left * 2 : right * 2 : 0);
    printf("%d\n", (score < 0 ? 1 : 0) ? left + 1 : right + 1);
    picked = score % 2 ? (left = left + 5) : (right = right + 5);
    printf("%d %d %d\n", picked, left, right);
    return 0;
}
