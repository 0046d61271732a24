"""A case for each row of each decision table, and for the traps between the rows."""

from tests.tables import (
    admission,
    controllers,
    core,
    custom,
    gatekeeper,
    gatekeeper_links,
    kanister,
    kudo,
    mco,
    mco_configs,
    seldon,
)

TABLES = {
    "gatekeeper": gatekeeper.CASES + gatekeeper_links.CASES,
    "admission": admission.CASES,
    "seldon": seldon.CASES,
    "kudo": kudo.CASES,
    "kanister": kanister.CASES,
    "mco": mco.CASES + mco_configs.CASES,
    "custom": custom.CASES,
    "core": core.CASES,
    "controllers": controllers.CASES,
}
CASES = [case for cases in TABLES.values() for case in cases]
