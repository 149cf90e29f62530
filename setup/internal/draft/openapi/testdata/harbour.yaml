openapi: 3.1.0
info: {title: Harbour API, version: 1.0}
servers:
  - url: http://localhost:8080/v1
  - url: https://{region}.harbour.test/{version}
    variables:
      region: {default: eu}
      version: {enum: [v1]}
security: [{Key: []}]
paths:
  /berths:
    get:
      operationId: listBerths
      summary: List the **berths**. Newest first.
      tags: [mooring]
      parameters:
        - {name: page, in: query, schema: {type: integer, default: 1}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: "uids[]", in: query, schema: {type: array, items: {type: string, maxLength: '5'}}}
        - {name: a<b, in: query, schema: {type: boolean}}
        - {name: fields, in: header, schema: {type: string}}
        - name: filter
          in: query
          style: deepObject
          schema: {properties: {state: {enum: [free, taken, null]}}}
        - {name: access_token, in: query, schema: {type: string}}
      responses:
        200:
          headers: {Link: {schema: {type: string}}, X-Total-Count: {$ref: '#/nowhere'}}
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Berth'}}}
    post:
      description: |2+
      operationId: createBerth
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Berth'}}
    put:
      summary: Replace every berth
      requestBody:
        required: true
        content:
          application/json: {schema: {type: array, items: {type: integer}}}
  /berths/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, enum: [7, 9007199254740993]}}
    patch:
      operationId: berth
      requestBody:
        content:
          application/merge-patch+json:
            schema:
              properties:
                berth:
                  properties:
                    id: {type: string, required: true}
                    state: {type: string, default: free}
    delete: {operationId: berth}
    trace: {}
  /berths/{id}/plan:
    get:
      operationId: getPlan
      security: []
      servers: [{url: 'https://files.harbour.test'}]
      responses: {200: {content: {application/pdf: {}}}}
    post:
      operationId: attachPlan
      requestBody:
        content:
          multipart/form-data:
            schema:
              required: [drawing]
              properties: {memo: {type: string}, drawing: {type: string, format: binary}}
    put:
      requestBody: {content: {image/png: {}}}
  /berths/{id}/delete:
    get: {operationId: dropBerth}
  /ships:
    get:
      operationId: getUpdateHistory
      security: [{OAuth: []}]
      parameters:
        - {name: cursor, in: query, schema: {type: string}}
        - {name: reset, in: query, schema: {type: boolean}}
        - {name: view, in: query, required: true, schema: {const: full}}
      responses:
        200:
          content:
            application/xml: {}
            application/json:
              schema:
                required: [ships]
                properties:
                  ships: {type: array}
                  next_cursor: {type: [string, 'null']}
                  has_more: {type: boolean}
    post:
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              oneOf:
                - {required: [name, kind], properties: {name: {type: string}, kind: {const: tug}}}
                - {required: [kind], properties: {kind: {const: ferry}, home: {properties: {port: {type: string}}}}}
  /tides:
    get:
      responses: {200: {content: {application/json: {schema: {$ref: 'tides.yaml#/Tide'}}}}}
    post:
      parameters: [{$ref: '#/components/parameters/Missing'}]
    put:
      parameters: [{$ref: '#/components/parameters/Loop'}]
    delete: {deprecated: true}
  /training-sessions/{sessionId}:
    get: {}
  /crew:
    post:
      requestBody: {content: {application/json: {schema: {required: [password], properties: {password: {type: string}}}}}}
components:
  parameters:
    Loop: {$ref: '#/components/parameters/Loop'}
  securitySchemes:
    Key: {type: apiKey, in: header, name: Authorization, description: 'Send "Token <your key>".'}
    OAuth: {type: oauth2, flows: {}}
  schemas:
    Named:
      required: [name]
      properties: {name: {type: string, description: What the pilots call it}}
    Berth:
      allOf: [{$ref: '#/components/schemas/Named'}, {$ref: '#/components/schemas/Berth'}]
      required: [id]
      properties:
        id: {type: integer, readOnly: true}
        depths: {type: array, items: {type: number}}
        neighbour: {$ref: '#/components/schemas/Berth'}
