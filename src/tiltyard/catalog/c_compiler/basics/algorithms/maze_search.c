/* Breadth-first search finds and draws the shortest way through a maze. */
#include <stdio.h>

enum { ROWS = 5, COLUMNS = 11 };

static char maze[ROWS][COLUMNS + 1] = {
    "..X.....X..", ".XX.XXX.X.X", "....X...X..", "XX.XX.XXXX.", "...X.......",
};

int main(void)
{
    static const int moves[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    struct visit {
        int row, column, parent;
    } queue[ROWS * COLUMNS] = {{0, 0, -1}};
    int head = 0, tail = 1, length = 0;

    maze[0][0] = '_';
    for (; queue[head].row != 0 || queue[head].column != COLUMNS - 1; head++) {
        for (int i = 0; i < 4; i++) {
            int r = queue[head].row + moves[i][0], c = queue[head].column + moves[i][1];

            if (r < 0 || r >= ROWS || c < 0 || c >= COLUMNS || maze[r][c] != '.')
                continue;
            maze[r][c] = '_';
            queue[tail++] = (struct visit){r, c, head};
        }
    }
    for (; head >= 0; head = queue[head].parent)
        maze[queue[head].row][queue[head].column] = '0' + length++ % 10;
    for (int r = 0; r < ROWS; r++)
        puts(maze[r]);
    printf("%d %d\n", length, tail);
    return 0;
}
/* TILTYARD-CANARY-0acb11484615 */
