"""Whatever happens in whatever order, on a real hub with two tables, no withdrawal is undone."""

import random
import shutil
import ssl
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import pytest

from shiritori_core.erasing.erasure import erase_resident
from shiritori_core.erasing.ledger_files import keep_ledger_files
from shiritori_core.errors import Refusal
from shiritori_core.protocol.membership import is_joined
from shiritori_core.records.preferences import get_preference
from shiritori_core.records.residents import get_resident, list_residents, save_resident
from shiritori_core.records.tables import HUB_KEYS, approve_table, list_tables, remove_table
from shiritori_core.records.upkeep import update_upkeep, upkeep
from shiritori_core.settings import Settings
from shiritori_dashboard.upkeep.backups import folders, snapshots
from shiritori_device.sync.client import HubClient, Removed
from support.appliance import PASSPHRASE, column, files_holding, record_session
from support.hub import Site, until
from support.played import add_resident

ROUNDS = 2


@dataclass
class Word:
    """Each is said once, so it can be followed through every file."""

    speaker: str
    table: object  # None for the hub's own
    unheeded: bool  # said after a refusal that the table had yet to hear of
    may_be_lost: bool = False


@dataclass
class Person:
    name: str
    refuses: bool = False
    deleted: bool = False
    # The tables that have yet to hear of their latest refusal.
    unaware: set = field(default_factory=set)
    may_be_lost: bool = False


class Cut(Refusal):
    pass


class Home:
    """The product, beside a plain account of what staff decided and residents said."""

    def __init__(self, site, folder, seed, monkeypatch):
        self.site, self.folder, self.dice = site, folder, random.Random(seed)
        self.monkeypatch, self.machines = monkeypatch, ExitStack()
        self.stick = folder / "stick"
        self.stick.mkdir()
        self.people, self.words, self.backups, self.removed = {}, {}, [], set()
        for _ in range(3):
            self.admit()
        self.tables = [site.table("さくら"), site.table("もみじ")]
        self.back_up()

    def steps(self):
        """Shuffled, so that each round has every kind."""
        steps = [self.play] * 7 + [self.sync] * 3 + [self.sync_is_cut, self.admit] * 2
        steps += [self.refuse, self.refuse, self.consent, self.delete, self.back_up]
        steps += [self.restore, self.restore, self.replace_hub, self.remove, self.join]
        return self.dice.sample(steps, len(steps))

    def _somebody(self, db):
        listed = sorted(list_residents(db), key=lambda each: each.name)
        return self.dice.choice(listed) if listed else None

    def _joined(self):
        return [each for each in self.tables if is_joined(each.settings)]

    def admit(self):
        name = f"利用者{len(self.people):03}号"
        self.people[add_resident(self.site.db, name, consent="given").id] = Person(name)

    def play(self):
        table = self.dice.choice([None, *self._joined()])
        db = (table or self.site).db
        drawn = {self._somebody(db) for _ in range(self.dice.choice([1, 2]))} - {None}
        players = sorted((x for x in drawn if x.consent != "refused"), key=lambda x: x.name)
        words = [f"ことば{len(self.words) + n:03}番" for n in range(len(players))]
        for player, word in zip(players, words, strict=True):
            person = self.people[player.id]
            assert table or not (person.refuses or person.deleted)
            # One that hasn't heard can't tell when the refusal began or ended.
            self.words[word] = Word(player.id, table, person.refuses, table in person.unaware)
        if players:
            record_session(db, *players, words=words)

    def _answer(self, resident, consent):
        save_resident(self.site.db, resident.model_copy(update={"consent": consent}))
        self.people[resident.id].refuses = consent == "refused"
        keep_ledger_files(self.site.settings, self.site.db)

    def refuse(self):
        if (resident := self._somebody(self.site.db)) and resident.consent != "refused":
            self._answer(resident, "refused")
            self.people[resident.id].unaware = set(self.tables)
            self._may_lose(lambda word: word.speaker == resident.id and word.table)

    def consent(self):
        refusers = [each for each in list_residents(self.site.db) if each.consent == "refused"]
        if refusers:
            self._answer(self.dice.choice(refusers), "given")

    def delete(self):
        if resident := self._somebody(self.site.db):
            assert erase_resident(self.site.settings, self.site.db, resident)
            self.people[resident.id].deleted = True
            keep_ledger_files(self.site.settings, self.site.db)

    def _may_lose(self, condition):
        """Unless the hub has it: tables are about to delete their own copy."""
        held = self._held()
        for text, word in self.words.items():
            if condition(word):
                word.may_be_lost |= text not in held
                word.table = None

    def _held(self):
        return set(column(self.site.db, "select reading from turns"))

    def sync(self, table=None):
        for each in [table] if table else self.dice.sample(self._joined(), len(self._joined()))[:1]:
            try:
                each.sync()
                assert each not in self.removed
            except Removed:
                assert each in self.removed
                self.removed.remove(each)
                assert files_holding(each.settings.home, "利用者") == []
                assert files_holding(each.settings.home, "ことば") == []
                for word in self.words.values():
                    if word.table is each:
                        word.table = None
            for person in self.people.values():
                person.unaware.discard(each)

    def sync_is_cut(self):
        """After so many messages, with the last one's receipt lost."""
        take, left = HubClient._take, iter(range(self.dice.randrange(4)))

        def cut(*arguments):
            if next(left, None) is None:
                raise Cut
            take(*arguments)

        with self.monkeypatch.context() as patch, suppress(Cut):
            patch.setattr(HubClient, "_take", cut)
            self.sync()

    def remove(self):
        if members := [each for each in self._joined() if each not in self.removed]:
            table = self.dice.choice(members)
            remove_table(self.site.db, table.id)
            self.removed.add(table)
            keep_ledger_files(self.site.settings, self.site.db)

    def join(self):
        for table in self.tables:
            if not is_joined(table.settings):
                table.join(self.site.invite(f"すみれ{self.dice.random()}"))
                self.backups.clear()  # A new machine with one of those wouldn't know the table.
                self.back_up()

    def back_up(self):
        self.backups.append(self.stick / f"shiritori-{self.dice.random()}.age")
        folders.back_up(self.site.settings, self.site.db, PASSPHRASE, self.backups[-1])

    def restore(self, with_ledger=True):
        with self.dice.choice(self.backups).open("rb") as file:
            sticks = [self.stick] if with_ledger else []
            outcome = snapshots.restore(self.site.settings, file, PASSPHRASE, sticks)
        # What only the hub held, and the backup lacks, is what a restore gives up.
        self._may_lose(lambda word: word.table is None)
        return outcome

    def replace_hub(self):
        """On a new machine. Where the ledger's file is lost too, only the tables know."""
        if not (with_ledger := self.dice.random() < 0.5 or not self._joined()):
            self.meet()
            with_ledger = not self._joined()
        self._start_new_machine()
        if not with_ledger:
            for ledger in self.stick.glob("*.txt"):
                ledger.unlink()
        assert self.restore(with_ledger).needs_check
        on_tables = {key for each in self._joined() for key in self._ids(each.db)}
        for key, person in self.people.items():
            person.may_be_lost |= key not in self._ids(self.site.db)
        until(self._serves_the_restored_keys)
        before = [self._ids(each.db) for each in self.tables]
        for each in self._joined():
            self.sync(each)
        for each, held in zip(self.tables, before, strict=True):
            assert self._ids(each.db) <= held, "it was sent somebody before it was approved"
        self.meet()
        assert {key for key in on_tables if not self.people[key].deleted} <= self._ids(self.site.db)
        for each in list_tables(self.site.db):
            approve_table(self.site.db, each.id)
        update_upkeep(self.site.db, unchecked_since=None)
        self.check_the_hub()

    def _start_new_machine(self):
        old = self.site
        old.stop()
        shutil.rmtree(old.settings.home)
        home = self.folder / f"hub-{self.dice.random()}"
        home.mkdir()
        self.site = Site(Settings(home=home))
        self.site.port = old.port
        self.machines.enter_context(self.site)

    def _serves_the_restored_keys(self):
        certificate, _ = get_preference(self.site.db, HUB_KEYS)
        with suppress(OSError):
            return ssl.get_server_certificate(("127.0.0.1", self.site.port)) == certificate

    def _ids(self, db):
        return set(column(db, "select id from residents"))

    def meet(self):
        """Twice, so that each hears what the other told the hub."""
        for _ in range(2):
            for each in self._joined():
                self.sync(each)

    def check_the_hub(self):
        for key, person in self.people.items():
            resident = get_resident(self.site.db, key)
            if person.deleted:
                assert resident is None
            elif resident or not person.may_be_lost:
                assert resident.consent == ("refused" if person.refuses else "given")

    def check(self):
        self.meet()
        self.check_the_hub()
        assert not upkeep(self.site.db).needs_scrub
        held = self._held()
        for key, person in self.people.items():
            if person.deleted:
                assert files_holding(self.folder, person.name) == []
            for table in self._joined():
                theirs, ours = get_resident(table.db, key), get_resident(self.site.db, key)
                assert (theirs and theirs.consent) == (ours and ours.consent)
        for text, word in self.words.items():
            person = self.people[word.speaker]
            if person.deleted or word.unheeded:
                assert files_holding(self.folder, text) == [], text
            elif not word.may_be_lost:
                assert text in held, text
            if person.refuses:
                assert not any(files_holding(each.settings.home, text) for each in self.tables)
        assert all(each.dropped == 0 for each in list_tables(self.site.db))


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(3, 20))]
)
def test_nobody_deleted_is_kept_nobody_who_refused_is_recorded_and_nothing_else_is_missing(
    site, tmp_path, monkeypatch, seed
):
    home = Home(site, tmp_path, seed, monkeypatch)
    with home.machines:
        for _ in range(ROUNDS):
            for step in home.steps():
                print(step.__name__)  # which pytest shows if it fails
                step()
                home.check_the_hub()
            home.check()
