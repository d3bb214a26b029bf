"""A small book that holds one of each thing a reader can do something with."""

from tests.publishing.sample import code, figure, save, text, write_book

PADDING = "\n\n".join(["Some words that take up room on the page."] * 30)
LONG_SUM = " + ".join(f"a_{{{i}}} x_{{{i}}}" for i in range(14))

RESULTS = rf"""# Sides in $\mathbb R^n$

## The $\chi^2$ law

```{{prf:theorem}} Pythagoras
:label: thm-sides
The squares add up, as in {{numref}}`fig-line`:

$$
a^2 + b^2 = c^2
$$ (eq-sides)
```

```{{prf:proof}}
:class: optional
Cut the large square into four triangles.
```

A long formula, ${LONG_SUM}$, sits in a line, as does $({LONG_SUM})^2$.

$$
y = {LONG_SUM}
$$ (eq-sum)

$$
\begin{{aligned}} y &= {LONG_SUM} \\ &= 0 \end{{aligned}}
$$ (eq-rows)

$$
\underbrace{{{"+".join("abcdefghijklmnop")}}}_{{n}}
$$

{PADDING}

## Pull

{PADDING}

A row's **{{term}}`leverage`** is the weight that it has on its own fit.

{PADDING}

## Leverage, leverage and more leverage

High leverage, low leverage: a <kbd>key</kbd> and `<img src=x>` are only text.
"""
QUESTION = """```{admonition} Question
:class: self-check
Which is even?

- **(a)** $3$
- **(b)** $4$
- **(c)** $5$
```

```{admonition} Answer
:class: dropdown self-check-answer
%s
```"""
ANSWERS = {
    "listed": """**(b)** is right.

- **(a)** Three leaves one over.
- **(b)** Four is twice two, unlike (a).
- **(c)** Five is prime.""",
    "in paragraphs": """**(b)** is right. Four is twice two.

(a) fails. Three leaves one over.

Option (c) fails too. Five is prime.""",
    "in one paragraph": """**(b)**. Four is twice two. Three leaves one over, so
not (a). Five is prime, so not (c).""",
    "with no letter": "The middle one.",
}
EXERCISE = """```{exercise} Draw number %(n)d
:label: ex-%(n)d
Draw it.
```

```{solution} ex-%(n)d
:class: dropdown
Use a ruler, and then see [the second chapter](01-second.ipynb).

%(padding)s

A zeppelin ends solution %(n)d.
```"""
REFERENCES = """# Second

By {prf:ref}`thm-sides` and {eq}`eq-sides`, {numref}`fig-line` shows {term}`leverage`.
Try {ref}`ex-1`, call {py:func}`~lectures_lib.ols`, or read {ref}`sec-end`.

(sec-end)=
## The end

```{toggle}
A folded aside.
```
"""
GLOSSARY = """# Glossary

```{glossary}
leverage
  The diagonal entry $h_i$ of the hat matrix.
```
"""
LIBRARY = """# Library

```{py:function} lectures_lib.ols(formula)
Fit by least squares.
```
"""


def write_specimens(folder):
    write_book(folder)
    first = [
        text(RESULTS),
        code("import matplotlib.pyplot as plt", tags=["hide-input"]),
        figure("fig-line", [1, 2]),
        code("print('A sentence that goes on. ' * 9)"),
        code("print(('column    ' * 12 + '\\n') * 2)  # " + "a long comment " * 5),
        code("raise ValueError('A long message. ' * 9)", tags=["raises-exception"]),
        text("## Questions"),
        *(text(QUESTION % answer) for answer in ANSWERS.values()),
        text("## Exercises"),
        *(text(EXERCISE % {"n": n, "padding": PADDING}) for n in (1, 2)),
    ]
    save(first, folder / "book/00-first.ipynb")
    save([text(REFERENCES)], folder / "book/01-second.ipynb")
    (folder / "book/a.md").write_text(GLOSSARY)
    (folder / "book/b.md").write_text(LIBRARY)
    return folder
