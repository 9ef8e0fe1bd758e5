rm -rf weeks/*/roasts.csv weeks/*/purchases.csv weeks/*/declined.csv
for week in MONDAYS; do
    timeout -k 1 20 python3 planner.py "weeks/$week" </dev/null >/dev/null 2>"$week-errors.txt"
    echo $? weeks/"$week"/*.csv >"$week-ending.txt"
done
