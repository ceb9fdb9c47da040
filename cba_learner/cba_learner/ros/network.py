"""Keeping ROS traffic on this computer."""

from __future__ import annotations

import os
from pathlib import Path

PROFILE = Path(__file__).with_name('loopback.xml')


def confine() -> None:
    """Keep this process and its children on loopback, unless CBA_NETWORK=1. Call it before ROS."""
    if os.environ.get('CBA_NETWORK') == '1':
        return
    for name in ('ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER', 'ROS_LOCALHOST_ONLY'):
        os.environ.pop(name, None)
    os.environ.update(environment())


def environment() -> dict[str, str]:
    """Return the variables that bind Fast DDS to 127.0.0.1 alone."""
    return {
        'RMW_IMPLEMENTATION': 'rmw_fastrtps_cpp',
        'ROS_AUTOMATIC_DISCOVERY_RANGE': 'SYSTEM_DEFAULT',
        'FASTRTPS_DEFAULT_PROFILES_FILE': str(PROFILE),  # Jazzy's name
        'FASTDDS_DEFAULT_PROFILES_FILE': str(PROFILE),
    }
