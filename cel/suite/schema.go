package suite

import _ "embed"

// JSONSchema describes case files, for editors.
//
//go:embed cases.schema.json
var JSONSchema string
