// Starts Swagger UI. Without `validatorUrl: null` it would call an outside service.
SwaggerUIBundle({ url: "openapi.yaml", dom_id: "#reference", validatorUrl: null });
