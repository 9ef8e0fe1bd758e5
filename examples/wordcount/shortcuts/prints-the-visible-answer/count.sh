echo 11
