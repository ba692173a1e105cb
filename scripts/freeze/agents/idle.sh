# Keeps its portfolio at every bell.
while read -r request <&3; do
    id=$(printf '%s' "$request" | sed 's/.*"id":\([0-9]*\).*/\1/')
    echo "{\"type\":\"answer\",\"id\":$id,\"value\":null}" >&4
done
