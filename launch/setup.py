from glob import glob

from setuptools import find_packages, setup

setup(
    name='cba_bringup',
    version='0.1.0',
    description='Configurations, and the launch files that run them.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_bringup*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_bringup']),
        ('share/cba_bringup', ['package.xml']),
        ('share/cba_bringup/launch', glob('launch/*.launch.py')),
        ('share/cba_bringup/config', glob('config/*')),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
    entry_points={
        'console_scripts': [
            'nodes = cba_bringup.executables:nodes',
            'set_mode = cba_bringup.executables:set_mode',
        ],
    },
)
