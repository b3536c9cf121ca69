while read -r keyword rest; do
    case $keyword in
        hello) echo ready ;;
        go) printf 'note the first one\nvalue 0.5\ncount nodes 3\n0\n' ;;
    esac
done
