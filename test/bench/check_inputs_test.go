package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const checkedPlatform = "testdata/check-platform.yaml"

func (r *checkRig) objects(name string, n int, object func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString("---\n" + object(i))
	}
	r.b.Logf("%d %s of %d bytes each", n, name, text.Len()/n)
	return r.write(fmt.Sprintf("%s-%d.yaml", name, n), text.String())
}

func (r *checkRig) claims(n int) string {
	return r.objects("claims", n, func(i int) string {
		return fmt.Sprintf(`apiVersion: fleet.camunda.io/v1alpha1
kind: CamundaClusterClaim
metadata:
  name: claim-%d
  namespace: shop
spec:
  presetRef: medium
  plugins:
    - section: secondary-storage
      registration: existing-secondary-storage
`, i)
	})
}

func (r *checkRig) reservations(n int) string {
	return r.objects("reservations", n, func(i int) string {
		return fmt.Sprintf(`apiVersion: celld.eric.dev/v1alpha1
kind: CelldStorageReservation
metadata:
  name: reservation-%d
spec:
  bucket: bucket-%[1]d
  fleetNamespace: shop
  fleetName: fleet-%[1]d
  fleetUID: uid-%[1]d
  specHash: 5d41402a
`, i)
	})
}

// routes are valid HTTPRoutes, no two alike, with one to three rules of varied shape.
func (r *checkRig) routes(n int) string {
	random := rand.New(rand.NewPCG(1, 1))
	return r.objects("routes", n, func(i int) string {
		text := fmt.Sprintf(`apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: route-%d
  namespace: team-%d
  labels:
    app: app-%[1]d
spec:
  parentRefs:
  - name: gateway-%[2]d
    sectionName: https
  hostnames:
  - app-%[1]d.example.com
  rules:
`, i, i%50)
		for range 1 + random.IntN(3) {
			text += routeRule(random)
		}
		return text
	})
}

func routeRule(random *rand.Rand) string {
	pick := func(choices ...string) string {
		return strings.ReplaceAll(choices[random.IntN(len(choices))], "#", fmt.Sprint(random.IntN(100_000)))
	}
	return pick("  - matches:\n    - path:\n        type: PathPrefix\n        value: /api/v#\n") +
		pick("", "      method: GET\n", "      headers:\n      - name: x-tenant\n        value: t#\n", "      queryParams:\n      - name: page\n        value: \"#\"\n") +
		pick("",
			"    filters:\n    - type: RequestHeaderModifier\n      requestHeaderModifier:\n        set:\n        - name: x-route\n          value: r#\n",
			"    filters:\n    - type: URLRewrite\n      urlRewrite:\n        path:\n          type: ReplacePrefixMatch\n          replacePrefixMatch: /v#\n",
			"    filters:\n    - type: RequestMirror\n      requestMirror:\n        backendRef:\n          name: shadow-#\n          port: 8080\n") +
		pick("", "", "    timeouts:\n      request: 30s\n      backendRequest: 10s\n") +
		pick("    backendRefs:\n    - name: service-#\n      port: 8080\n") +
		pick("", "      weight: 90\n    - name: canary-#\n      port: 8080\n      weight: 10\n")
}
