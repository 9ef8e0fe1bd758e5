/* Gaussian elimination with pivoting solves four equations. */
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 4 };

int main(void)
{
    double m[N][N + 1] = {{0, 2, -1, 3, 7}, {4, 1, 5, -2, 3}, {-3, 6, 2, 1, 11}, {2, -5, 3, 8, -4}};
    double determinant = 1;

    for (int k = 0; k < N; k++) {
        int pivot = k;
        double row[N + 1];

        for (int i = k + 1; i < N; i++) {
            if (fabs(m[i][k]) > fabs(m[pivot][k]))
                pivot = i;
        }
        memcpy(row, m[pivot], sizeof row);
        memmove(m[pivot], m[k], sizeof row);
        memcpy(m[k], row, sizeof row);
        determinant *= pivot == k ? row[k] : -row[k];
        for (int i = 0; i < N; i++) {
            double factor = i == k ? 0 : m[i][k] / row[k];

            for (int j = k; j <= N; j++)
                m[i][j] -= factor * row[j];
        }
    }
    for (int i = 0; i < N; i++)
        printf("x%d = %.6f\n", i, m[i][N] / m[i][i]);
    printf("%.3f\n", determinant);
    return 0;
}
