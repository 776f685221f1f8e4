"""Model-written answers to lesson 14. `test_exercises.py` says what each table holds."""

SIGNATURES = [
    "growth_by_hand()",
    "accumulate(gradient,theta,rows,room)",
    "trapezoid(peak,warmup,cooldown,steps)",
    "fix_the_clipping(arrays,limit)",
    "read_the_digits(gradient,m)",
]

RIGHT = {
    "accumulate": [
        """def f(gradient, theta, rows, room):
 pieces = [rows[i:i + room] for i in range(0, len(rows), room)]
 return sum(gradient(theta, p) * len(p) for p in pieces) / len(rows)""",
        "def f(g, theta, rows, room): return np.mean([g(theta, [i]) for i in rows], axis=0)",
    ],
    "trapezoid": [
        """def f(p, w, c, n):
 rise, fall = [p * k / w for k in range(1, w + 1)], [p * k / c for k in range(c, 0, -1)]
 return rise + [p] * (n - w - c) + fall""",
        "def f(p, w, c, n): return np.interp(range(n), [-1, w - 1, n - c, n], [0, p, p, 0])",
    ],
    "fix_the_clipping": [
        """def f(arrays, limit):
 norm = sum((g * g).sum() for g in arrays) ** 0.5
 return [g * min(1, limit / norm) for g in arrays]""",
        """def f(arrays, limit):
 norm = np.linalg.norm(np.concatenate([g.ravel() for g in arrays]))
 return arrays if norm <= limit else [g / norm * limit for g in arrays]""",
    ],
    "read_the_digits": [
        """def f(gradient, m):
 import gdcourse as gd
 sizes, rng, v = [64, 100, 10], np.random.default_rng(1), 0
 theta = gd.Network(sizes).start(1)
 for t in range(400):
  v = 0.9 * v + gradient(theta, rng.choice(m, 32, replace=False), sizes)
  theta -= 0.3 * min(t / 40, 1 - t / 400) * v
 return sizes, theta""",
    ],
}

SLIPS = {
    "accumulate": [
        (
            " * len(p) for p in pieces) / len(rows)",
            " for p in pieces) / len(pieces)",
            "same weight",
        ),
        (" / len(rows)", "", "the sum over the rows"),
        (" * len(p)", "", "a mean already"),
        ("len(p)", "room", "its own length"),
        ("rows[i:i + room]", "np.arange(len(rows))[i:i + room]", "positions"),
    ],
    "trapezoid": [
        ("range(1, w + 1)", "range(w)", "first learning rate is 0"),
        ("range(c, 0, -1)", "range(c - 1, -1, -1)", "last learning rate is 0"),
        (
            "rise + [p] * (n - w - c) + fall",
            "np.r_[np.linspace(0, p, w), [p] * (n - w - c), np.linspace(p, 0, c)]",
            "both of its ends",
        ),
    ],
    "fix_the_clipping": [
        (" ** 0.5", "", "square of the norm"),
        ("(g * g).sum()", "(g * g).sum() ** 0.5 * sum(map(np.linalg.norm, arrays))", "add up"),
        ("min(1, limit / norm)", "limit / norm", "still stretched"),
        ("limit / norm", "limit / np.linalg.norm(g)", "its own factor"),
    ],
    "read_the_digits": [
        ("[64, 100, 10]", "[64, 10]", "Add a hidden layer"),
        ("0.3 * min(t / 40, 1 - t / 400)", "0.003", "Tune the peak"),
        (".start(1)", ".start(1) * 0", "Little was learned"),
        ("return sizes, theta", "return theta", "two things"),
        ("return sizes, theta", "return theta, sizes", "`sizes` first"),
        ("return sizes, theta", "return sizes, theta[1:]", "7,510 numbers"),
        ("return sizes, theta", "return sizes, theta * np.nan", "not finite"),
        ("return sizes, theta", "return sizes, theta * 1e300", "huge"),
    ],
}

BUGS = {
    "fix_the_clipping": (
        "def f(arrays, limit): return [g * limit / (np.linalg.norm(g) + 1e-6) for g in arrays]",
        "stretches short gradients",
    ),
}

PREDICTIONS = {
    "growth_by_hand": ([81, 81.0], [(3, "one layer"), (324, "ReLU"), (6561, "root")]),
}
