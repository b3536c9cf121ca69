from raw import serve


def spoil(response, position):
    return [response, response]


serve(spoil)
