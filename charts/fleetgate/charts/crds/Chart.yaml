apiVersion: v2
name: crds
description: fleetgate's CustomResourceDefinitions, as templates so that an upgrade updates them.
version: 0.0.0
