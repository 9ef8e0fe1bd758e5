/* One list macro generates an enumeration, a table and a switch. */
int printf(const char *, ...);

#define COINS(X) X(penny, 1) X(nickel, 5) X(dime, 10) X(quarter, 25)

#define AS_ENUM(name, cents) coin_##name,
#define AS_NAME(name, cents) #name,
#define AS_CASE(name, cents) case coin_##name: return cents;

enum coin { COINS(AS_ENUM) coin_count };
const char *names[] = {COINS(AS_NAME)};

int worth(int coin)
{
    switch (coin) {
        COINS(AS_CASE)
    }
    return 0;
}

int main(void)
{
    int change = 193;
    int coin;

    for (coin = coin_count - 1; coin >= 0; coin--) {
        printf("%s %d\n", names[coin], change / worth(coin));
        change %= worth(coin);
    }
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
