from setuptools import find_packages, setup

setup(
    name='cba_sim_teams',
    version='0.1.0',
    description='Three simulated team tasks, whose robots are TCP controllers.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_sim_teams*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_sim_teams']),
        ('share/cba_sim_teams', ['package.xml']),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
    entry_points={
        'cba.demos': [
            'ball_sorting = cba_sim_teams.demo:BallSortingDemo',
            'beacon_homing = cba_sim_teams.demo:BeaconHomingDemo',
            'playground = cba_sim_teams.demo:PlaygroundDemo',
        ],
        'console_scripts': [
            'world = cba_sim_teams.ros.world_node:main',
        ],
    },
)
