from raw import serve


def spoil(response, position):
    return [b"this is no protobuf message"]


serve(spoil)
