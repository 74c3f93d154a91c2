// The package's main entry also pulls in Node-only code, and its types cover only that entry.
declare module "swagger-ui-dist/swagger-ui-es-bundle.js" {
  export { SwaggerUIBundle as default } from "swagger-ui-dist";
}
