from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from annotations.storage.files import free_bytes
from pipeline.errors import InputError
from weldweb.cli.output import print_json
from weldweb.maintenance.doctor import Finding, examine, versions, warnings
from weldweb.terminal import ProgressLine


def run(repair: bool, backup: Path | None, as_json: bool) -> None:
    with ProgressLine() as line:
        result = examine(line.progress, repair=repair or backup is not None, backup=backup)
    if as_json:
        machine = {"free_bytes": free_bytes(), "versions": versions()}
        notes = {"ok": not result.damage, "warnings": list(map(asdict, warnings()))}
        print_json(notes | asdict(result) | machine)
    else:
        print(", ".join(f"{name} {version}" for name, version in versions().items()))
        print(f"Free disk: {free_bytes() / 1e9:,.1f} GB.")
        print(f"Files checked: {result.files_checked:,}.")
        _print_with_advice("warning", warnings())
        for finding in result.repaired:
            _print("repaired", finding)
        _print_with_advice("damage", result.damage)
        if not result.damage:
            print(f"No damage {'is left' if result.repaired else 'was found'}.")
    if result.damage:
        more = f" ({len(result.damage) - 1:,} more)" * (len(result.damage) > 1)
        raise InputError(f"There is damage. {result.damage[0].problem}{more}")


def _print_with_advice(title: str, findings: Iterable[Finding]) -> None:
    alike = defaultdict(list)
    for finding in findings:
        alike[finding.advice].append(finding)
    for advice, own in alike.items():
        for finding in own:
            _print(title, finding)
        print(f"  What to do: {advice}")


def _print(title: str, finding: Finding) -> None:
    print(f"{title}: {finding.problem}")
    for film in finding.films:
        print(f"  film {film['id']}: {film['name']}, in {film['project']}")
