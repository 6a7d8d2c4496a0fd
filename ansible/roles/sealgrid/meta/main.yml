---
galaxy_info:
  author: the sealgrid maintainers
  description: Installs and runs a sealgrid node on each host of the group sealgrid
  license: MIT OR Apache-2.0
  min_ansible_version: "2.19"
  standalone: true
dependencies: []
