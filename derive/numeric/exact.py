def rational_value(term, scope):
    return None
