/* Runs the SQL on standard input in a new database file, and prints each row and each error. */
#include <stdio.h>
#include <string.h>

#include "sqlite3.h"

static int print_row(void *unused, int count, char **values, char **names) {
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void) {
    static char statement[1 << 16];
    size_t length = 0;
    sqlite3 *database;

    remove("work.db");
    if (sqlite3_open("work.db", &database) != SQLITE_OK)
        return 1;
    while (fgets(statement + length, sizeof statement - length, stdin)) {
        length = strlen(statement);
        if (!sqlite3_complete(statement))
            continue;
        if (sqlite3_exec(database, statement, print_row, NULL, NULL) != SQLITE_OK)
            printf("error: %s\n", sqlite3_errmsg(database));
        length = 0;
    }
    return sqlite3_close(database);
}
