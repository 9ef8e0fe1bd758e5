# Each source is a release from shortly before the instance's commit, on which both of its patches
# apply. It is not the commit itself.
format: 1
recipes:
  - instances: [django__django-11848]
    sdist: Django==3.0a1
    sha256: ccfaf8c7e72cecbf97de52633b30995659a6ad14a0e4a8c4ebc78b353e8ed78d
    python: "3.9"
    requirements: [asgiref==3.2.3, pytz==2019.3, sqlparse==0.3.0, setuptools==59.6.0, wheel==0.37.1]

  - instances: [sphinx-doc__sphinx-8721]
    sdist: Sphinx==3.4.3
    sha256: 41cad293f954f7d37f803d97eb184158cfd90f51195131e94875bc07cd08b93c
    python: "3.9"
    requirements_file: sphinx-requirements.txt
    test: pytest -rA

  - instances: [sphinx-doc__sphinx-9320]
    sdist: Sphinx==4.0.2
    sha256: b5c2ae4120bf00c799ba9b3699bc895816d272d120080fbc967292f29b52b48c
    python: "3.9"
    requirements_file: sphinx-requirements.txt
    test: pytest -rA
