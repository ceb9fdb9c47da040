"""The executables that a plan names. They import little until signals are taken care of."""

from __future__ import annotations

import argparse

from cba_learner import process


def nodes() -> None:
    """Run some of a configuration's nodes in this process."""

    def main() -> None:
        parser = argparse.ArgumentParser(description=nodes.__doc__)
        parser.add_argument('config', help='the configuration file')
        parser.add_argument('nodes', nargs='+', help='policy:NAME, lci:ROBOT or bridge:ROBOT')
        own, ros_args = process.split_arguments()
        arguments = parser.parse_args(own)

        from cba_bringup.hosting import host

        host(arguments.config, arguments.nodes, ros_args)

    process.run(main)


def set_mode() -> None:
    """Set each robot's mode once it is up, unless someone has steered it by then."""

    def main() -> int:
        parser = argparse.ArgumentParser(description=set_mode.__doc__)
        parser.add_argument('mode')
        parser.add_argument('robots', nargs='+')
        arguments = parser.parse_args(process.split_arguments()[0])

        from cba_bringup.starting import set_first_mode

        return set_first_mode(arguments.mode, arguments.robots)

    process.run(main)
