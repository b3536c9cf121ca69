from raw import serve

serve(spoil=None, protocol_version=99)
