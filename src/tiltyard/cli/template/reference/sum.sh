total=0
while read -r number; do
    total=$((total + ${number:-0}))
done < "$1"
echo "$total"
