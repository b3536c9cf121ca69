echo "warming up"
exec sleep 600
