"""Keeping ROS traffic on this computer."""

from __future__ import annotations

import os
from pathlib import Path

PROFILE = Path(__file__).with_name('loopback.xml')
_JAZZY_PROFILE = 'FASTRTPS_DEFAULT_PROFILES_FILE'


def confine() -> None:
    """Keep this process and its children on loopback, unless CBA_NETWORK=1. Call it before ROS."""
    if os.environ.get('CBA_NETWORK') == '1':
        return
    for name in ('ROS_STATIC_PEERS', 'ROS_DISCOVERY_SERVER', 'ROS_LOCALHOST_ONLY'):
        os.environ.pop(name, None)
    os.environ['RMW_IMPLEMENTATION'] = 'rmw_fastrtps_cpp'
    os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] = 'SYSTEM_DEFAULT'
    os.environ['FASTDDS_DEFAULT_PROFILES_FILE'] = os.environ[_JAZZY_PROFILE] = str(PROFILE)
    # Distributions are named in alphabetical order. Later ones would load the profile twice.
    if os.environ.get('ROS_DISTRO', '') > 'jazzy':
        del os.environ[_JAZZY_PROFILE]
