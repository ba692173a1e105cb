# Speaks the line protocol itself, so it can send what the Python package would not.
while read -r request <&3; do
    id=$(printf '%s' "$request" | sed 's/.*"id":\([0-9]*\).*/\1/')
    case $request in
    *'"type":"probe"'*) echo "{\"type\":\"unsupported\",\"id\":$id}" ;;
    *2023-03-27*)
        while read -r call; do
            printf '%s\n' "$call"
            read -r _ <&3
        done < calls.jsonl
        echo "{\"type\":\"answer\",\"id\":$id,\"value\":[]}"
        ;;
    *2023-03-28*) echo "{\"type\":\"error\",\"id\":$id,\"message\":\"no idea\"}" ;;
    *2023-03-29*) echo "{\"type\":\"unsupported\",\"id\":$id}" ;;
    *2023-03-30*) echo "not JSON" ;;
    *2023-03-31*) echo '{"type":"answer","id":999,"value":[]}' ;;
    *2023-04-03*) echo '{"type":"trade"}' ;;
    *) exit 3 ;;
    esac >&4
done
