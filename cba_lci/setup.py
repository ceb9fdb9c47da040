from setuptools import find_packages, setup

setup(
    name='cba_lci',
    version='0.1.0',
    description='The Learning Control Interface: one control loop per robot, and its teacher.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_lci*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_lci']),
        ('share/cba_lci', ['package.xml']),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
)
