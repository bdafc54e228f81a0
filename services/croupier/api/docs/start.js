// In a file, because the Content-Security-Policy allows no inline script. The validator is another host.
SwaggerUIBundle({ url: "../openapi.json", dom_id: "#docs", validatorUrl: null, defaultModelsExpandDepth: 0 });
