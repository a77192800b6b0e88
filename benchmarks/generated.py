"""Seeded inputs of any size: true steps with random letters and constants, and documents made of them."""

from random import Random

_PROSE = "We now collect the terms of the estimate, and simplify the result a little further before going on. "


def chain(random: Random) -> list[str]:
    """Members and relations of a chain of two true steps."""
    x, y = random.sample("abcstuvwxyz", 2)
    a, b = random.randint(2, 400), random.randint(2, 400)
    templates = [
        [f"({a}{x} + {b}{y})^2", "=", f"{a * a}{x}^2 + {2 * a * b}{x}{y} + {b * b}{y}^2", r"\ge", f"{4 * a * b}{x}{y}"],
        [f"({x} - {a})({x} + {b})", "=", f"{x}^2 + {b}{x} - {a}{x} - {a * b}", r"\le", f"{x}^2 + {b}{x} - {a}{x}"],
        [f"e^{{{a}{x}}} e^{{{b}{y}}}", "=", f"e^{{{a}{x} + {b}{y}}}", r"\ge", f"1 + {a}{x} + {b}{y}"],
        [
            rf"\frac{{{x}}}{{{a}}} + \frac{{{y}}}{{{b}}}",
            "=",
            rf"\frac{{{b}{x} + {a}{y}}}{{{a * b}}}",
            r"\le",
            rf"\frac{{{b}|{x}| + {a}|{y}|}}{{{a * b}}}",
        ],
    ]
    return random.choice(templates)


def document(steps: int, seed: int = 0) -> str:
    """About 200 bytes a step."""
    random, parts = Random(seed), [r"\documentclass{article}", r"\begin{document}"]
    for number in range(steps // 2):
        first, relation, second, other, third = chain(random)
        if number % 10 == 0:
            parts.append(rf"\section{{Part {number // 10 + 1}}}")
        display = f"\\begin{{align*}}\n{first} &{relation} {second} \\\\\n&{other} {third}.\n\\end{{align*}}"
        parts += [_PROSE * 3, display, ""]
    return "\n".join([*parts, r"\end{document}", ""])
