from raw import serve


def spoil(response, position):
    return [bytes(5 * 2**20)]


serve(spoil)
