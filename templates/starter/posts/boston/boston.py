"""Multiple regression on the Boston table. Run it in the folder that holds boston.csv."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import train_test_split

# %% Load the table
df = pd.read_csv("boston.csv")
print(df.head())
print(df.describe())

# %% Plot every pair of columns
sns.pairplot(df, vars=["RM", "LSTAT", "DIS", "MEDV"])
plt.show()

# %% Plot the correlations
plt.figure(figsize=(11, 9))
sns.heatmap(df.corr(), annot=True, fmt=".2f", cmap="RdBu_r", vmin=-1, vmax=1)
plt.show()

# %% Solve the normal equation
X, y = df.drop(columns="MEDV"), df["MEDV"]
X1 = X.assign(intercept=1.0)
w = np.linalg.solve(X1.T @ X1, X1.T @ y)

# %% Standardize, and solve it again
z = (df - df.mean()) / df.std()
Z1 = z.drop(columns="MEDV").assign(intercept=1.0)
w_std = np.linalg.solve(Z1.T @ Z1, Z1.T @ z["MEDV"])
print(pd.DataFrame({"raw": w, "standardized": w_std}, index=X1.columns).round(4))

# %% Measure multicollinearity
vif = pd.Series(np.diag(np.linalg.inv(X.corr())), index=X.columns)
print(vif.round(1))

# %% Compare the predictions with what was observed
predicted = X1 @ w
r = np.corrcoef(predicted, y)[0, 1]
print(f"r = {r:.4f}")

axes = sns.scatterplot(x=predicted, y=y)
axes.axline((0, 0), slope=1, color="grey")
axes.set(xlabel="predicted", ylabel="observed", aspect="equal")
plt.show()

# %% Test on districts that the model has not seen
split = train_test_split(X, y, test_size=0.3, random_state=0)
X_train, X_test, y_train, y_test = split
trained = LinearRegression().fit(X_train, y_train)
rmse = root_mean_squared_error(y_test, trained.predict(X_test))
print(f"RMSE = {rmse:.2f}, R2 = {trained.score(X_test, y_test):.2f}")

# %% Check the coefficients against scikit-learn
model = LinearRegression().fit(X, y)
print(np.allclose([*model.coef_, model.intercept_], w))
