echo "no model file" >&2
exit 7
