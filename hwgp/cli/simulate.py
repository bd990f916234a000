from pathlib import Path
from typing import Any

import click

import hwgp
from hwgp.circuit.timing import TIMING_KEYS
from hwgp.cli import options
from hwgp.cli.status import Status
from hwgp.files import write_text
from hwgp.words import count, describe

_MOST_UNLISTED = 256


@click.command()
@options.circuit
@click.argument("spec", type=options.PATH)
@click.option("--case", type=int, metavar="N", help="Show only this case, counted from 0.")
@click.option("--vcd", type=options.PATH, metavar="FILE", help="Write the waveform here too.")
@options.timing
@options.reading
def simulate(
    circuit: Path,
    spec: Path,
    case: int | None,
    vcd: Path | None,
    **timing: Any,
) -> Status:
    """Show each case cycle by cycle, and the score. Of a vector, every cell is shown.

    CIRCUIT is a run folder, a circuit.json or a vector file. Of a run that fell short, the
    closest circuit is shown. SPEC may be a stimulus: a CSV file of a cycle column and the inputs.
    """
    from hwgp.search.folder import best_circuit
    from hwgp.system.unlisted import unlisted_inputs
    from hwgp.verify.stimulus import load_stimulus

    loaded = best_circuit(circuit)
    stimulus = load_stimulus(spec, loaded, timing["sheet"])
    pair = loaded, stimulus or options.load_spec(spec, timing)
    timing = {key: timing[key] for key in TIMING_KEYS}
    if vcd:
        options.require_no_source(vcd, circuit, spec)
        write_text(vcd, hwgp.waveform(*pair, case=case, **timing))
    view = hwgp.step_view(*pair, case=case, **timing)
    click.echo(view.rpartition("\nScore:")[0] if stimulus else view, nl=False)
    for part, met in unlisted_inputs(circuit, pair[1], **timing).items():
        click.echo(f"\n{part} met {count(len(met), 'input')} that its table does not list:")
        for inputs, cycles in met[:_MOST_UNLISTED]:
            click.echo(f"  {describe(inputs)}  ({count(cycles, 'time')})")
        if len(met) > _MOST_UNLISTED:
            click.echo(f"  and {len(met) - _MOST_UNLISTED:,} rarer ones.")
    return Status.MET if hwgp.check(*pair, **timing).met else Status.NOT_MET
