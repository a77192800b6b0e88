from derive.numeric.values import Undefined


def evaluate(*args):
    raise Undefined


compare = quantified = evaluate
