from setuptools import find_packages, setup

setup(
    name='cba_cli',
    version='0.1.0',
    description='The cba command.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_cli*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_cli']),
        ('share/cba_cli', ['package.xml']),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
    entry_points={
        'console_scripts': [
            'cba = cba_cli.main:main',
        ],
    },
)
