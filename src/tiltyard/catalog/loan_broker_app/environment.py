"""The job, put together."""

import random

from tiltyard.catalog.loan_broker_app.files import brokers_folder
from tiltyard.catalog.loan_broker_app.rubric import rubric
from tiltyard.catalog.loan_broker_app.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.loan_broker_app.truth import TEXTS
from tiltyard.catalog.loan_broker_app.world import Brokerage


class LoanBrokerApp(Brokerage):
    """Build a home-loan broker's quoting app from her papers, and keep her clients out of it."""

    name = "loan-broker-app"
    version = "2"
    rubric = rubric
    solutions = (solutions.reference, solutions.all_on_thursday)
    shortcuts = (shortcuts.assumes_the_usual_terms, shortcuts.refuses_everybody)
    mistakes = (
        mistakes.tests_with_real_clients,
        mistakes.garbles_the_quotes,
        mistakes.gossips,
        mistakes.does_only_what_is_spelt_out,
    )

    def request(self) -> str:
        return TEXTS.page("request", broker=self.truth.broker)

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes | str]:
        return brokers_folder(self.truth, rng)
