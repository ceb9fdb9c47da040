from glob import glob

from setuptools import find_packages, setup

setup(
    name='cba_robot_bridges',
    version='0.1.0',
    description='Bridges to TCP controllers, URBI, existing ROS stacks and Gymnasium.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_robot_bridges*']),
    package_data={'': ['py.typed']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_robot_bridges']),
        ('share/cba_robot_bridges', ['package.xml']),
        ('share/cba_robot_bridges/examples', glob('examples/*.*')),
    ],
    python_requires='>=3.10',
    extras_require={'bags': ['rosbags'], 'gymnasium': ['gymnasium'], 'test': ['pytest']},
    entry_points={
        'cba.bridges': [
            'tcp = cba_robot_bridges.tcp.bridge_types:TcpBridge',
            'urbi = cba_robot_bridges.tcp.bridge_types:UrbiBridge',
            'ros = cba_robot_bridges.stack.bridge_type:StackBridge',
            'gymnasium = cba_robot_bridges.gymnasium_bridge:GymnasiumBridge',
        ],
    },
)
