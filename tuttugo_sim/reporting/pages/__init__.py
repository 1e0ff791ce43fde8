"""The first page of a report. Each question has a module whose `page` picks a verdict and an exhibit from findings.

    page          the `Page` that they all return
    one_run       `run` and `solve`, with `fairness` and `own_cards`
    comparison    `compare`
    rulings       `audit`
    ranking       `tournament`
    search        `tune`
    sweeps/       `sweep`

A search and a sweep with targets both tell the study's recommendations: `choices` words them, and `recommending` lays
out their page.
"""
