from setuptools import find_packages, setup

setup(
    name='cba_rqt_gui',
    version='0.1.0',
    description='The teaching window, as an rqt plugin and by itself.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_rqt_gui*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_rqt_gui']),
        ('share/cba_rqt_gui', ['package.xml', 'plugin.xml']),
    ],
    python_requires='>=3.10',
    extras_require={'test': ['pytest']},
    entry_points={
        'console_scripts': [
            'window = cba_rqt_gui.window:main',
        ],
    },
)
