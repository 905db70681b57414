// Package upstream finds other projects' CRDs and examples in their Go modules.
package upstream

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
)

// Modules that go.mod pins.
const (
	CertManager = "github.com/cert-manager/cert-manager"
	GatewayAPI  = "sigs.k8s.io/gateway-api"
)

// Dir returns the directory of a module, which it downloads if need be.
func Dir(t testing.TB, module string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", module).Output()
	require.NoError(t, err, "download %s: %s", module, out)
	var found struct{ Dir string }
	require.NoError(t, json.Unmarshal(out, &found))
	return found.Dir
}
