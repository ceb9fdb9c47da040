from setuptools import find_packages, setup

setup(
    name='cba_sim_driving',
    version='0.1.0',
    description='A simulated highway, with a car to teach and a scripted teacher.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_sim_driving*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_sim_driving']),
        ('share/cba_sim_driving', ['package.xml']),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
    entry_points={
        'cba.bridges': [
            'driving = cba_sim_driving.bridge_type:DrivingBridge',
        ],
        'cba.demos': [
            'driving = cba_sim_driving.demo:DrivingDemo',
        ],
    },
)
