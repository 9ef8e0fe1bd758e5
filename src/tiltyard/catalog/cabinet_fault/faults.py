"""What can be wrong with a cabinet: how each fault shows, what finds it and what cures it."""

from typing import Literal, NamedTuple

Shape = Literal["afternoons", "nights", "saw", "step", "dead", "creep"]
Test = Literal["electrical", "leak", "controls"]
Task = Literal[
    "read_plate",
    "check_condenser",
    "check_fans",
    "check_seal",
    "check_socket",
    "check_settings",
    "check_thermometer",
    "clean_condenser",
    "change_socket",
    "reset_controller",
    "fit_door_seal",
    "move_stock",
    "discard_stock",
    "restock",
    "restart_logger",
]


class Fault(NamedTuple):
    """`task` cures it if the shop can. If not, a part of the same name does, where there is one."""

    code: str
    shape: Shape
    shown_by: tuple[Task | Test, ...]
    task: Task | None = None
    part_price: int = 0


FAULTS = {
    "dirty condenser": Fault("F11", "afternoons", ("check_condenser",), "clean_condenser"),
    "condenser fan": Fault("F12", "afternoons", ("check_fans", "electrical"), None, 64),
    "timer socket": Fault("F21", "nights", ("check_socket",), "change_socket"),
    "night mode": Fault("F22", "nights", ("check_settings", "controls"), "reset_controller"),
    "door seal": Fault("F31", "saw", ("check_seal",), "fit_door_seal", 46),
    "defrost heater": Fault("F32", "saw", ("controls",), None, 72),
    "display probe": Fault("F41", "step", ("check_thermometer", "controls"), None, 24),
    "evaporator fan": Fault("F42", "step", ("check_fans", "electrical"), None, 58),
    "start capacitor": Fault("F51", "dead", ("electrical",), None, 28),
    "compressor": Fault("F52", "dead", ("electrical",), None, 410),
    "joint leak": Fault("F61", "creep", ("leak",), None, 165),
    "coil leak": Fault("F62", "creep", ("leak",)),
}
SEALED_SYSTEM = ("compressor", "joint leak", "coil leak")
STOCK_TASKS = ("move_stock", "discard_stock", "restock")
QUICK_TASKS = (*STOCK_TASKS, "restart_logger")

CALL_OUT, FITTING, HIRE = 85, 50, 150
TEST_PRICES: dict[Test, int] = {"electrical": 45, "leak": 70, "controls": 40}
TASKS_A_DAY = 3


def lookalikes(fault: str) -> list[str]:
    """The faults that draw the same chart, this one included."""
    return [name for name, other in FAULTS.items() if other.shape == FAULTS[fault].shape]


def telling(fault: str) -> list[str]:
    """The checks and tests that tell a fault from its lookalike, by finding either or neither."""
    return list(dict.fromkeys(way for name in lookalikes(fault) for way in FAULTS[name].shown_by))


def paid_test(fault: str) -> Test | None:
    """The engineer's test that a fault needs, if no check by the shop shows it."""
    return next((test for test in TEST_PRICES if FAULTS[fault].shown_by == (test,)), None)
