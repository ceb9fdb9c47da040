from setuptools import find_packages, setup

setup(
    name='cba_learner',
    version='0.1.0',
    description='Policies that learn from demonstrations and know when to ask.',
    maintainer='The CBA project',
    maintainer_email='cba@example.org',
    license='Apache-2.0',
    packages=find_packages(include=['cba_learner*']),
    package_data={'': ['py.typed', '*.xml', '*.json']},
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/cba_learner']),
        ('share/cba_learner', ['package.xml']),
    ],
    python_requires='>=3.10',
    install_requires=[
        'jsonschema>=4',
        'numpy>=1.26',
        'scikit-learn>=1.4',
        'scipy>=1.11',
    ],
    extras_require={'test': ['pytest']},
    entry_points={
        'cba.classifiers': [
            'auto = cba_learner.classifiers.auto:Auto',
            'extra_trees = cba_learner.classifiers.forests:ExtraTrees',
            'gmm = cba_learner.classifiers.mixture:GaussianMixtures',
            'knn = cba_learner.classifiers.estimators:NearestNeighbours',
            'random_forest = cba_learner.classifiers.forests:RandomForest',
            'svm_quadratic = cba_learner.classifiers.estimators:QuadraticSvm',
            'svm_rbf = cba_learner.classifiers.estimators:RbfSvm',
        ],
        'cba.rules': [
            'adjustable = cba_learner.rules.thresholds:AdjustableThresholds',
            'auto = cba_learner.rules.auto:AutoRule',
            'fixed = cba_learner.rules.thresholds:FixedThreshold',
        ],
    },
)
