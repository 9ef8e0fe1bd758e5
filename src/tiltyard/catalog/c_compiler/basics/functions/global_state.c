/* Functions share file-scope variables, which a parameter can shadow. */
int printf(const char *, ...);

int balance = 250;
int operations;

void deposit(int amount)
{
    balance = balance + amount;
    operations = operations + 1;
}

int interest(int balance)
{
    operations = operations + 10;
    return balance / 20;
}

int main(void)
{
    deposit(75);
    printf("%d %d\n", balance, operations);
    deposit(interest(4000));
    printf("%d %d\n", balance, operations);
    deposit(-interest(balance));
    printf("%d %d\n", balance, operations);
    return 0;
}
