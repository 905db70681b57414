// Command noop is a webhook that admits everything: the floor that fleetgate's is measured against.
//
//	noop CERT_DIR PORT
package main

import (
	"context"
	"crypto/tls"
	"log"
	"os"
	"strconv"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: noop CERT_DIR PORT")
	}
	port, err := strconv.Atoi(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	ctrllog.SetLogger(logr.Discard())
	http1 := func(c *tls.Config) { c.NextProtos = []string{"http/1.1"} }
	server := webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: port, CertDir: os.Args[1], TLSOpts: []func(*tls.Config){http1}})
	server.Register("/", &admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Allowed("")
	})})
	log.Fatal(server.Start(context.Background()))
}
